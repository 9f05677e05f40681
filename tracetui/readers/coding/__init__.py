"""The logs that coding agents keep of their sessions."""
