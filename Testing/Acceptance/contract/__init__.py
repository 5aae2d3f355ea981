"""What every filter and source does. A filter joins these tests with a row in table.py."""
