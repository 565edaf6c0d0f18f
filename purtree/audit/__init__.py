"""Segments, findings and the report: how each rule fares on new rows."""
