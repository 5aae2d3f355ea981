"""With this folder on PYTHONPATH, Debian's ParaView 5.11.0 can load Python plugins.

It imports inspect.getargspec first, which Python 3.11 has dropped.
"""

import inspect

vars(inspect).setdefault("getargspec", inspect.getfullargspec)
