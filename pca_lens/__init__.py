"""Everything that a person sees: the app, the command, the exports."""
