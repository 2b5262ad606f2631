# Box2D is built for this processor. boxdd-sys leaves its assertions on unless NDEBUG is set.
export CFLAGS="-DNDEBUG -O3 -march=native"
