"""Text tables as people, spreadsheets and solvers save them."""
