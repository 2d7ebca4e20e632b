"""The screens of the app, and the routes behind them."""
