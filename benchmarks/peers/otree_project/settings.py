"""The smallest oTree project that saves one row for each response."""

SESSION_CONFIGS = [{"name": "trials", "app_sequence": ["trials"], "num_demo_participants": 1}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
SECRET_KEY = "for a benchmark on loopback"
