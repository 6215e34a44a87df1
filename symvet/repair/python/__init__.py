"""Repairs in a Python proof file. The file is parsed here, and never run.

printer    an expression as the author would type it, with the names that the file gives to things
layout     which piece of a call's argument built which part of a line
source     the edit to the file
"""
