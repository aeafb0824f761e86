#![no_main]
adjutant_fuzz::target!(PROJECT);
