"""From a case and a run to a verdict."""
