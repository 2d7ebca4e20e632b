"""The paper pack: a study's data, results, methods and figures, fit to be published."""
