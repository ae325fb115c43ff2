# Builds ../host without CMake. For a CUDA spec, add a rule for %.cu.o and link with nvcc.
INSTGEN = instgen
SOURCE = ../host
NAME = vector_distance
OUT = build

CPPFLAGS = -I$(SOURCE)
CFLAGS = -O2
CXXFLAGS = -O2 -std=c++17 -fvisibility=hidden
COMPILE = $(CPPFLAGS) -I$(OUT) -MMD -MP -c $< -o $@

.PHONY: all
.DELETE_ON_ERROR:
all: $(OUT)/example

# Make remakes an included file first and then starts again, so it sees the new units and their flags.
include $(OUT)/$(NAME).mk
-include $(wildcard $(OUT)/*.d)
OBJECTS = $(patsubst %,$(OUT)/%.o,$($(NAME)_HOST_SOURCES) $($(NAME)_UNITS))

$(OUT)/$(NAME).mk: $(OUT)/$(NAME).sources
	touch $@

# The depfile adds the headers that decided the rows. The layout keeps rows in their units.
# instgen leaves an unchanged list alone, so only `touch` tells Make that this rule has run.
$(OUT)/$(NAME).sources: $(SOURCE)/$(NAME).json
	$(INSTGEN) generate $< -o $(OUT) $(CPPFLAGS) --units 4 --layout $(OUT)/layout.json \
	    --isolated --depfile $(OUT)/spec.d
	touch $@

$(OUT)/example: $(OUT)/main.c.o $(OBJECTS) $(OUT)/$(NAME).mk
	$(CXX) $(LDFLAGS) $(filter %.o,$^) -o $@

$(OUT)/main.c.o: $(SOURCE)/main.c
	$(CC) $(CFLAGS) $(COMPILE)

%.c.o: %.c
	$(CC) $(CFLAGS) $(COMPILE)

# A unit has the flags that the spec's rules give its rows, and its own copy of each inline function.
%.cpp.o: %.cpp
	$(INSTGEN) isolate -- $(CXX) $(CXXFLAGS) $($(<F)_FLAGS) $(COMPILE)
