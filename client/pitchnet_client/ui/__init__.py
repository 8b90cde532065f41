"""What a player sees and presses: the controls, the menus, and the two front ends."""
