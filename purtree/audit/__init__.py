"""The report: how each rule fares on new rows."""
