"""The code that runs inside the bundle, around nbgui itself."""
