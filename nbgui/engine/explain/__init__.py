"""Why a query got its verdict, and what would change it."""
