"""What every log shares: its chain, ids, signatures and evidence format. Pure."""
