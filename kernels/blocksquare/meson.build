variant_files += []
