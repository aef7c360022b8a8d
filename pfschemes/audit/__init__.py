"""The audit: each check reports what differs, and `policy` decides what that proves."""
