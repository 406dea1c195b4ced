"""Everything that can play, behind one interface. No other package asks which kind it holds."""
