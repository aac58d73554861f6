"""Translation, benchmarks and the site's build. Nothing here is shipped."""
