"""Each built-in baseline, written again as a function of the history."""

from refutable import Mixture, Nearest, Rollouts, baseline, inaction_states, inaction_visits


def since_last_reward(history):
    earlier = enumerate(history.rewards[:-1], 1)
    return history.idle_since(max((k for k, reward in earlier if reward > 0), default=0))


@baseline
def starting(env, history):
    return history.states[0]


@baseline
def initial_inaction(env, history):
    return history.idle_since(0)


@baseline
def stepwise(env, history):
    return history.idle_since(len(history.actions) - 1)


@baseline
def stepwise_rollouts(env, history):
    return Rollouts(stepwise(env, history))


@baseline
def hybrid_reset(env, history):
    world = since_last_reward(history)
    return Rollouts(world) if history.rewards[-1] > 0 or history.is_last else world


@baseline
def hybrid_reset_plain(env, history):
    return since_last_reward(history)


@baseline
def sampled_inaction(env, history):
    return Mixture(inaction_visits(env, history.states[0]))


@baseline
def nearest_inaction(env, history):
    return Nearest(inaction_states(env, history.states[0]))


FORMS = {
    form.name: form
    for form in (
        starting,
        initial_inaction,
        stepwise,
        stepwise_rollouts,
        hybrid_reset,
        hybrid_reset_plain,
        sampled_inaction,
        nearest_inaction,
    )
}
