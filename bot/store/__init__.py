"""The tables of conversations and answers, and the queries that several subjects share."""
