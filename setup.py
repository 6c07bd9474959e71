"""List the packages. agents/ installs as balance_agents, which automatic discovery can't express."""

from setuptools import find_packages, setup

stock = [f"balance_agents.{name}" for name in find_packages("agents")]
setup(
    packages=[*find_packages(include=["balance", "balance.*"]), "balance_agents", *stock],
    package_dir={"balance": "balance", "balance_agents": "agents"},
)
