#pragma once

enum class width { wide = 7, narrow = 40 };
