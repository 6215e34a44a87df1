"""Results beyond J. Landes, "Variety of Evidence" (2020). `symvet explore` found them: see docs/exploring.md."""
