"""Information-set Monte Carlo tree search with a tree per seat (Cowling, Powley and Whitehouse, 2012).

Throughout, `t` is the table, `w` the search's room, `me` the searching agent and `s` the imagined state.
"""
