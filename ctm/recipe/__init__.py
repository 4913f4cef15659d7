"""The settings from corpus to map: run, written as code, or told in a caption or a paragraph."""
