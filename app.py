from pages.ui.navigation import navigate

navigate()
