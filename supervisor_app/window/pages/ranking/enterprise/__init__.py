"""The Enterprise page, beside the ranking: why this one?"""
