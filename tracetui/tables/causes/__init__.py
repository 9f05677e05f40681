"""Why a query fails: one module per cause. Their words are in locale/*/tables.po."""
