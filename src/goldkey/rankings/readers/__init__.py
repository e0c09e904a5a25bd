"""Reading ranked lists and gold lists."""
