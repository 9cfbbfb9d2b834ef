"""The analyzers that come with Inkcase, a folder for each, and in `common` what several of them share."""
