extends SceneTree
## A main loop that does nothing, for a project that has no scene.
