"""An open workspace: the one door that the API, the commands and the app all use."""
