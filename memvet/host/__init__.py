"""Put the probe's questions to a host, here or elsewhere."""
