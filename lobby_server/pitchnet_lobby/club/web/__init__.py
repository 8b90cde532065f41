"""The club's web page. `site` decides who may see it, and `pages` what each path shows."""
