"""Speed beside peer libraries, measured side by side in one run."""
