"""The odds, bias and return of any scheme: counted where that can be proved, else simulated."""
