"""ParaView renders, and matplotlib lays out. It is imported only for a figure, since matplotlib loads slowly."""
