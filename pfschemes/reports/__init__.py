"""Results for people to read: terminal summaries and self-contained HTML pages."""
