"""From stored responses to tidy frames, tests, figures and exports."""
