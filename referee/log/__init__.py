"""What every log shares: its kind, chain, ids, signatures and evidence format. Pure."""
