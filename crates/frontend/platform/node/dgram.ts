// Nothing of this module is supported. It is here so that importing it does no harm: see `missing.txt`.

export {};
