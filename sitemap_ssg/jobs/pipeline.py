"""The stages that every site goes through, from its pages being found to its sitemap."""

from sitemap_ssg import evidence
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.decide import decide
from sitemap_ssg.publish.run import Run


def judge(site: Site, inputs: Inputs) -> Run:
    """Add the evidence to the site's pages, and let the policy decide on each."""
    evidence.gather(site, inputs)
    return Run(site, decide(site, inputs.settings, inputs.log), inputs.log, inputs.sitemaps)
