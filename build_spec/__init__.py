"""Builds the offline archive and checks it. Nothing here is part of the nbgui package."""
