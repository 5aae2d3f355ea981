"""Every proxy through pvserver and pvbatch, as users start them."""
