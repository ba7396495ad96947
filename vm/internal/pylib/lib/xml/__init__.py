"""Of the XML packages, capy has xml.etree."""
