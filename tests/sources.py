from deskhand.sources import SOURCES

describe = SOURCES.describe
