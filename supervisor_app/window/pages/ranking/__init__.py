"""The Ranking page: who first?"""
