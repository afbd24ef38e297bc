"""What the pages share. Only `state` touches the session."""
