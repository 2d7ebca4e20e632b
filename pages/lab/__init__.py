"""The pages for setting up a study, recruiting to it and watching it run."""
